<?xml version="1.0" encoding="UTF-8"?>
<!-- One idea: steps written by hand and steps that are planned share one memory, hidden objects included. -->
<root BTCPP_format="4">
  <BehaviorTree ID="HideAndRestore" _description="hide a cube by hand-written steps, then have all restored">
    <Sequence name="hide and restore">
      <RememberScene snapshot="before"/>
      <PlaceOn object="green cube" on="table"/>
      <Cover object="red cube" with="cup"/>
      <Holds relation="covers(cup, red cube)"/>
      <RestoreScene snapshot="before"/>
    </Sequence>
  </BehaviorTree>
</root>
