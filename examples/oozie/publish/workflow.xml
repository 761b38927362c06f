<workflow-app xmlns="uri:oozie:workflow:1.0" name="publish">
  <start to="mark"/>

  <action name="mark">
    <fs>
      <touchz path="${output}/_SUCCESS"/>
    </fs>
    <ok to="end"/>
    <error to="fail"/>
  </action>

  <kill name="fail">
    <message>${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
