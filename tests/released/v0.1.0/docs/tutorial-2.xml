<root BTCPP_format="4">
  <BehaviorTree ID="Stack">
    <Sequence>
      <FindObject description="marker" object="{top}"/>
      <FindObjects description="cube" where="on(it, table)" count="{loose}"/>
      <Repeat num_cycles="{loose}">
        <Sequence>
          <FindObject description="largest cube" where="on(it, table)" object="{cube}"/>
          <PlaceOn object="{cube}" on="{top}"/>
          <Script code="top := cube"/>
        </Sequence>
      </Repeat>
      <Tell message="stacked {loose} cubes"/>
    </Sequence>
  </BehaviorTree>
</root>
