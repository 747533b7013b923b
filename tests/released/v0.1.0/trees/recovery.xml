<?xml version="1.0" encoding="UTF-8"?>
<!-- Ways to carry on after something has gone wrong. Every tree can call these as subtrees, with no include. -->
<root BTCPP_format="4">

  <BehaviorTree ID="Recover" _description="After a halted or failed step: withdraw, look, and set down what is held.">
    <Sequence name="recover">
      <Withdraw/>
      <Look/>
      <SubTree ID="EmptyHand"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="PlaceOnWithRetries" _description="PlaceOn, tried again after a missed grasp or a slip.">
    <RecoveryNode name="place, or recover and try again" number_of_retries="{retries}">
      <PlaceOn object="{object}" on="{on}"/>
      <SubTree ID="Recover"/>
    </RecoveryNode>
  </BehaviorTree>

  <BehaviorTree ID="AchieveWithHelp" _description="Achieve, asking the operator for help when the planner gives up.">
    <RecoveryNode name="achieve, or ask and try again" number_of_retries="{retries}">
      <Achieve goal="{goal}"/>
      <AskOperator question="I cannot bring about {goal}. Have you cleared the way?"/>
    </RecoveryNode>
  </BehaviorTree>

  <TreeNodesModel>
    <SubTree ID="Recover"/>
    <SubTree ID="PlaceOnWithRetries">
      <input_port name="object">an object's name or id</input_port>
      <input_port name="on">an object, 'table' or a named place</input_port>
      <input_port name="retries" type="int" default="2">how often to try again</input_port>
    </SubTree>
    <SubTree ID="AchieveWithHelp">
      <input_port name="goal">relations, such as on(red cube, blue cube)</input_port>
      <input_port name="retries" type="int" default="2">how often to ask</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
