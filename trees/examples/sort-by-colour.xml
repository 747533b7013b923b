<?xml version="1.0" encoding="UTF-8"?>
<!-- One idea: what one node finds, the next can name. No colour is written in this tree. -->
<root BTCPP_format="4">
  <BehaviorTree ID="SortByColour" _description="put each cube in the tray of its colour">
    <Sequence name="sort by colour">
      <!-- All cubes go into one goal, so that the first in a tray leaves room for the rest. -->
      <Script code="sorted := ''; joiner := ''"/>
      <ForEachObject description="cube" object="{cube}" color="{color}" called="{called}">
        <IfThenElse name="give it a tray, if it has one">
          <FindObject description="{color} tray" object="{tray}"/>
          <Script code="sorted = sorted .. joiner .. 'in(' .. cube .. ', ' .. tray .. ')'; joiner = ' and '"/>
          <Tell message="there is no tray for the {called}"/>
        </IfThenElse>
      </ForEachObject>
      <Achieve goal="{sorted}" _skipIf="sorted == ''"/>
    </Sequence>
  </BehaviorTree>
</root>
