<workflow-app xmlns="uri:oozie:workflow:1.0" name="report">
  <start to="sum"/>

  <action name="sum">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <prepare>
        <delete path="${output}"/>
        <mkdir path="${output}"/>
      </prepare>
      <exec>sum.sh</exec>
      <argument>${input}</argument>
      <argument>${output}</argument>
      <file>sum.sh</file>
      <capture-output/>
    </shell>
    <ok to="check"/>
    <error to="fail"/>
  </action>

  <decision name="check">
    <switch>
      <case to="publish">${wf:actionData('sum')['orders'] gt 0}</case>
      <default to="empty"/>
    </switch>
  </decision>
  <kill name="empty">
    <message>There are no orders in ${input}.</message>
  </kill>

  <action name="publish">
    <sub-workflow>
      <app-path>${apps}/publish</app-path>
      <propagate-configuration/>
    </sub-workflow>
    <ok to="end"/>
    <error to="fail"/>
  </action>

  <kill name="fail">
    <message>${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
