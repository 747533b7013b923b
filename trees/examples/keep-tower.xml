<?xml version="1.0" encoding="UTF-8"?>
<!-- One idea: a goal can be kept as well as reached. With `quiet_msec` set to 0, the watch never ends. -->
<root BTCPP_format="4" main_tree_to_execute="KeepTower">
  <BehaviorTree ID="KeepTower" _description="build a tower, and mend it whenever it is disturbed">
    <Fallback name="until it is left in peace">
      <KeepRunningUntilFailure name="mend and watch">
        <Sequence name="one watch">
          <Achieve goal="{tower}"/>
          <WaitForChange msec="{quiet_msec}" period_msec="1000"/>
        </Sequence>
      </KeepRunningUntilFailure>
      <Holds name="it stands" relation="{tower}"/>
    </Fallback>
  </BehaviorTree>

  <TreeNodesModel>
    <SubTree ID="KeepTower">
      <input_port name="tower" default="on(green cube, red cube) and on(blue cube, green cube)"/>
      <input_port name="quiet_msec" type="int" default="3000">how long without a change ends the watch</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
