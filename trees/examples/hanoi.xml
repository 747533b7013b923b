<?xml version="1.0" encoding="UTF-8"?>
<!-- One idea: a rule that no planner knows can live in the tree. It plays any number of discs. -->
<root BTCPP_format="4" main_tree_to_execute="Hanoi">
  <BehaviorTree ID="Hanoi" _description="Towers of Hanoi, from the left marker to the right one">
    <Sequence name="Towers of Hanoi">
      <FindObject description="left marker" object="{source}"/>
      <FindObject description="middle marker" object="{spare}"/>
      <FindObject description="right marker" object="{target}"/>
      <FindObjects description="cylinder" count="{discs}"/>
      <!-- The pegs are taken in pairs, round and round. The first pair depends on the number of discs. -->
      <Script code="a := source; b := discs &amp; 1 ? target : spare; c := discs &amp; 1 ? spare : target"/>
      <Script code="moves := 0"/>
      <Repeat name="count the moves" num_cycles="{discs}"><Script code="moves = 2 * moves + 1"/></Repeat>
      <Repeat name="play" num_cycles="{moves}">
        <SubTree ID="LegalMove" one="{a}" other="{b}" _onSuccess="next := c; c = b; b = a; a = next"/>
      </Repeat>
      <Holds relation="clear({source}) and clear({spare})"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="LegalMove">
    <Sequence name="the narrower top goes on the wider">
      <SubTree ID="TopOf" peg="{one}" top="{first}" width="{first_width}"/>
      <SubTree ID="TopOf" peg="{other}" top="{second}" width="{second_width}"/>
      <IfThenElse name="which way">
        <ScriptCondition code="first_width &lt; second_width"/>
        <PlaceOn object="{first}" on="{second}"/>
        <PlaceOn object="{second}" on="{first}"/>
      </IfThenElse>
    </Sequence>
  </BehaviorTree>

  <!-- The top of an empty peg is its marker, which is wider than every disc. -->
  <BehaviorTree ID="TopOf">
    <Sequence name="find the top">
      <FindObject description="{peg}" object="{top}" width="{width}"/>
      <ForceSuccess>
        <KeepRunningUntilFailure name="climb">
          <FindObject where="on(it, {top})" object="{top}" width="{width}"/>
        </KeepRunningUntilFailure>
      </ForceSuccess>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
    <SubTree ID="LegalMove">
      <input_port name="one"/>
      <input_port name="other"/>
    </SubTree>
    <SubTree ID="TopOf">
      <input_port name="peg"/>
      <output_port name="top"/>
      <output_port name="width"/>
    </SubTree>
  </TreeNodesModel>
</root>
