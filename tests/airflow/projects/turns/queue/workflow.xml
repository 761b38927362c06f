<workflow-app xmlns="uri:oozie:workflow:0.5" name="queue">
  <start to="work"/>
  <action name="work">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>sh</exec>
      <argument>-c</argument>
      <argument>cd "$PWC_START_DIR"; echo $PWC_JOB_ID >> queue; sleep 3; echo $PWC_JOB_ID >> queue</argument>
    </shell>
    <ok to="done"/>
    <error to="failed"/>
  </action>
  <kill name="failed"><message>It failed.</message></kill>
  <end name="done"/>
</workflow-app>
