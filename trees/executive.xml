<?xml version="1.0" encoding="UTF-8"?>
<!-- The executive's loop. Every tree can call these as subtrees, with no include. -->
<root BTCPP_format="4" main_tree_to_execute="Achieve">

  <BehaviorTree ID="Achieve">
    <Sequence name="achieve the goal">
      <Sequence name="see the whole work area">
        <SubTree ID="ClearView"/>
        <SubTree ID="Look"/>
      </Sequence>
      <ReadGoal goal="{goal}" say="{say}" image="{image}" depth="{depth}" task="{task}"/>
      <RestartingFallback name="work, then judge">
        <KeepRunningUntilFailure name="until it is reached or hopeless">
          <OneStep name="one round">
            <Inverter name="not yet"><ConfirmGoal task="{task}"/></Inverter>
            <ForceSuccess name="see what another view can settle">
              <KeepRunningUntilFailure name="view by view">
                <Sequence name="one view">
                  <LookCloser task="{task}"/>
                  <SubTree ID="Look"/>
                  <Inverter name="still not"><ConfirmGoal task="{task}"/></Inverter>
                </Sequence>
              </KeepRunningUntilFailure>
            </ForceSuccess>
            <PlanInspection task="{task}"/>
            <Inverter name="not even so"><ConfirmGoal task="{task}"/></Inverter>
            <StepsLeft task="{task}"/>
            <Fallback name="take a step, or plan again">
              <Sequence name="take a step">
                <FindPlan task="{task}"/>
                <SubTree ID="Choose" task="{task}" clearance="{clearance}"/>
                <SubTree ID="Act" clearance="{clearance}"/>
              </Sequence>
              <CountSetback task="{task}" attempts="3"/>
            </Fallback>
            <SubTree ID="LookPastArm"/>
          </OneStep>
        </KeepRunningUntilFailure>
        <ConfirmGoal task="{task}"/>
        <ForceFailure name="give up">
          <Sequence name="tidy up">
            <SubTree ID="EmptyHand"/>
            <SubTree ID="ClearView"/>
          </Sequence>
        </ForceFailure>
      </RestartingFallback>
      <ObeyCommands task="{task}"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Look">
    <Sequence name="look">
      <RecoveryNode name="wait for a clear view" number_of_retries="40">
        <Sequence name="perceive">
          <Observe glance="{glance}"/>
          <ScenePerceived glance="{glance}"/>
        </Sequence>
        <Sleep msec="250"/>
      </RecoveryNode>
      <CheckCamera glance="{glance}"/>
      <UpdateMemory glance="{glance}"/>
    </Sequence>
  </BehaviorTree>

  <!-- Between the steps of a goal the arm stays near its work, and goes home only if the look asks for that. -->
  <BehaviorTree ID="LookPastArm" _description="Look; and again from home, if the arm hides an object.">
    <Sequence name="look past the arm">
      <SubTree ID="Look"/>
      <Fallback name="see enough, or go home and look again">
        <ViewSuffices/>
        <Sequence name="look from home">
          <ForceSuccess name="if it can"><Withdraw/></ForceSuccess>
          <SubTree ID="Look"/>
        </Sequence>
      </Fallback>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="ClearView" _description="Get the arm out of the camera's view of the work area.">
    <ForceSuccess name="get the arm out of the view, if it can be">
      <RestartingFallback name="it is, or it goes">
        <WorkAreaInView/>
        <Sequence name="leave">
          <Observe glance="{glance}"/>
          <LeaveView glance="{glance}"/>
        </Sequence>
      </RestartingFallback>
    </ForceSuccess>
  </BehaviorTree>

  <BehaviorTree ID="Choose" _description="Have the model or search propose steps until one passes Check.">
    <Fallback name="the model, or else search">
      <Sequence name="ask the model">
        <RememberStep task="{task}"/>
        <ModelInCharge task="{task}"/>
        <ReadSetting setting="max_refusals" value="{max_refusals}"/>
        <RetryUntilSuccessful name="send refusals back" num_attempts="{max_refusals}">
          <Sequence name="its directive">
            <ModelInCharge name="it still answers" task="{task}"/>
            <Fallback name="from its last answer, or a new one">
              <ReuseStep task="{task}" proposal="{proposal}"/>
              <AskModel task="{task}" proposal="{proposal}"/>
            </Fallback>
            <SubTree ID="Check" proposal="{proposal}" clearance="{clearance}"/>
          </Sequence>
        </RetryUntilSuccessful>
      </Sequence>
      <Sequence name="ask search">
        <HandOverToSearch task="{task}"/>
        <RetryUntilSuccessful name="try other first steps" num_attempts="4">
          <Sequence name="its directive">
            <SearchStep task="{task}" proposal="{proposal}"/>
            <SubTree ID="Check" proposal="{proposal}" clearance="{clearance}"/>
          </Sequence>
        </RetryUntilSuccessful>
      </Sequence>
    </Fallback>
  </BehaviorTree>

  <BehaviorTree ID="Check" _description="Test a step's preconditions, plan its motions, and ask for any approval.">
    <Sequence name="check">
      <Examine proposal="{proposal}" verdict="{verdict}"/>
      <PreconditionsHold verdict="{verdict}"/>
      <PlanMotion verdict="{verdict}" clearance="{clearance}"/>
      <AwaitApproval clearance="{clearance}"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Act" _description="Carry out a checked step under guard, look, and confirm its effect.">
    <Sequence name="act">
      <Preview clearance="{clearance}"/>
      <ForceSuccess name="one go, or several">
        <KeepRunningUntilFailure name="until nothing is left to correct">
          <Sequence name="one go">
            <Fallback name="carry it out, or withdraw">
              <Parallel name="under guard" success_count="1" failure_count="1">
                <ReactiveSequence name="while the grip holds">
                  <GripHolds/>
                  <RunSkill clearance="{clearance}"/>
                </ReactiveSequence>
                <WatchScene clearance="{clearance}"/>
              </Parallel>
              <ForceSuccess name="get out of the view"><Withdraw/></ForceSuccess>
            </Fallback>
            <SubTree ID="LookPastArm"/>
            <PlanCorrection clearance="{clearance}" correction="{clearance}"/>
          </Sequence>
        </KeepRunningUntilFailure>
      </ForceSuccess>
      <ConfirmEffect clearance="{clearance}"/>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="EmptyHand" _description="Set down whatever is held.">
    <OneStep name="empty the hand">
      <IfThenElse name="if it holds something">
        <ProposeSettingDown proposal="{proposal}"/>
        <Sequence name="set it down">
          <SubTree ID="Check" proposal="{proposal}" clearance="{clearance}"/>
          <SubTree ID="Act" clearance="{clearance}"/>
        </Sequence>
        <AlwaysSuccess name="nothing is held"/>
      </IfThenElse>
    </OneStep>
  </BehaviorTree>

  <!-- A resumed run ticks this first, and then its own tree from where that was. -->
  <BehaviorTree ID="Reconcile" _description="On resuming, find out what is held and whether the last step was done.">
    <Sequence name="find out how things stand">
      <AwaitConsent question="Check the gripper, then raise the arm and take it home"/>
      <CheckHand opening="{opening}" closed="{closed}"/>
      <Withdraw approved="true"/>
      <SubTree ID="Look"/>
      <CloseInterruptedStep outcome="{outcome}" reason="{reason}"/>
    </Sequence>
  </BehaviorTree>

  <TreeNodesModel>
    <SubTree ID="Achieve">
      <input_port name="goal" default="">relations, such as on(red cube, blue cube)</input_port>
      <input_port name="say" default="">an instruction in English</input_port>
      <input_port name="image" default="">a colour picture of the wanted arrangement</input_port>
      <input_port name="depth" default="">the picture's depth image</input_port>
    </SubTree>
    <SubTree ID="Look"/>
    <SubTree ID="LookPastArm"/>
    <SubTree ID="ClearView"/>
    <SubTree ID="Choose">
      <input_port name="task"/>
      <output_port name="clearance"/>
    </SubTree>
    <SubTree ID="Check">
      <input_port name="proposal"/>
      <output_port name="clearance"/>
    </SubTree>
    <SubTree ID="Act">
      <inout_port name="clearance"/>
    </SubTree>
    <SubTree ID="EmptyHand"/>
    <SubTree ID="Reconcile">
      <input_port name="opening" type="double">the last width that the fingers were sent to</input_port>
      <input_port name="closed" type="bool">whether they were told to grasp after that</input_port>
      <input_port name="outcome">of the interrupted step, if the journal has its end</input_port>
      <input_port name="reason">for that outcome</input_port>
    </SubTree>
  </TreeNodesModel>
</root>
