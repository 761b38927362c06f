<workflow-app xmlns="uri:oozie:workflow:1.0" name="report">
  <start to="count"/>
  <action name="count">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <exec>echo</exec>
      <argument>rows=12</argument>
      <capture-output/>
    </shell>
    <ok to="publish"/>
    <error to="fail"/>
  </action>
  <action name="publish">
    <fs><move source="hdfs://nn/draft" target="/report-${wf:actionData('count')['rows']}"/></fs>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail"><message>${wf:errorCode('publish')}</message></kill>
  <end name="end"/>
</workflow-app>
