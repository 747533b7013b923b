<?xml version="1.0" encoding="UTF-8"?>
<!-- What a session runs to give an object a name. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Name">
    <Sequence name="name it">
      <NameObject object="{object}" called="{called}"/>
      <Look name="show the name"/>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
    <SubTree ID="Name">
      <input_port name="object">its number, or a name that it has now</input_port>
      <input_port name="called">the new name</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
