<?xml version="1.0" encoding="UTF-8"?>
<!-- One idea: what one node finds, the next can name. No colour is written in this tree. -->
<root BTCPP_format="4">
  <BehaviorTree ID="SortByColour" _description="put each cube in the tray of its colour">
    <ForEachObject description="cube" object="{cube}" color="{color}" called="{called}">
      <IfThenElse name="sort it, if it has a tray">
        <FindObject description="{color} tray" object="{tray}"/>
        <Achieve goal="in({cube}, {tray})"/>
        <Tell message="there is no tray for the {called}"/>
      </IfThenElse>
    </ForEachObject>
  </BehaviorTree>
</root>
