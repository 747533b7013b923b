<Fallback>
  <Timeout msec="30000"><PlaceOn object="red cube" on="slot 1"/></Timeout>
  <ForceFailure><SubTree ID="Recover"/></ForceFailure>
</Fallback>
