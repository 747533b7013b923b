<root BTCPP_format="4">
  <BehaviorTree ID="Stack">
    <PlaceOn object="green cube" on="marker"/>
  </BehaviorTree>
</root>
