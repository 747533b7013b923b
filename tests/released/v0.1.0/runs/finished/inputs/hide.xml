<root BTCPP_format="4">
  <BehaviorTree ID="Hide">
    <Sequence>
      <FindObject description="red cube" object="{cube}"/>
      <Cover object="{cube}" with="hood"/>
    </Sequence>
  </BehaviorTree>
</root>
