<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main">
    <Sequence>
      <Script code="tries := 0"/>
      <RetryUntilSuccessful num_attempts="3">
        <Timeout msec="5000" _onFailure="tries += 1">
          <SubTree ID="Fetch" part="bolt"/>
        </Timeout>
      </RetryUntilSuccessful>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Fetch">
    <ReactiveSequence>
      <DoorClosed/>
      <Grip object="{part}"/>
    </ReactiveSequence>
  </BehaviorTree>
  <TreeNodesModel>
    <Condition ID="DoorClosed"/>
    <Action ID="Grip"><input_port name="object"/></Action>
  </TreeNodesModel>
</root>
