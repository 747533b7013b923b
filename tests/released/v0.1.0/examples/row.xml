<?xml version="1.0" encoding="UTF-8"?>
<!-- Uses the node and the skill of lining_up.py: the skill first by hand, then through the planner. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Row">
    <Sequence name="make a row">
      <IsLowerThan object="red cube" height="0.05"/>
      <LineUp object="green cube" with="red cube"/>
      <Achieve goal="near(blue cube, red cube)"/>
    </Sequence>
  </BehaviorTree>
</root>
