<?xml version="1.0" encoding="UTF-8"?>
<!-- One idea: a cell file names the parts and the slots, and a missing part is a question, not a crash. -->
<root BTCPP_format="4" main_tree_to_execute="FillKit">
  <BehaviorTree ID="FillKit" _description="fill a kit's named slots; one part is missing, so it asks">
    <Sequence name="fill the kit">
      <SubTree ID="FillSlot" part="spacer" slot="slot 1"/>
      <SubTree ID="FillSlot" part="bearing" slot="slot 2"/>
      <SubTree ID="FillSlot" part="end cap" slot="slot 3"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="FillSlot">
    <Fallback name="fill it, or leave it empty">
      <FindObject name="already filled" description="{part}" where="on(it, {slot})"/>
      <IfThenElse name="fetch the part, if there is one">
        <RecoveryNode name="find it, or ask for it" number_of_retries="3">
          <FindObject description="{part}" object="{found}"/>
          <AskOperator question="There is no {part} for {slot}. Have you added one?" default="no"/>
        </RecoveryNode>
        <SubTree ID="PlaceOnWithRetries" object="{found}" on="{slot}"/>
        <Tell message="{slot} stays empty: there is no {part}"/>
      </IfThenElse>
    </Fallback>
  </BehaviorTree>

  <TreeNodesModel>
    <SubTree ID="FillSlot">
      <input_port name="part">a name from the cell's catalogue</input_port>
      <input_port name="slot">a named place of the cell</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
