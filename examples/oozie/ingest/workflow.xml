<workflow-app xmlns="uri:oozie:workflow:1.0" name="ingest">
  <start to="clear"/>

  <action name="clear">
    <fs>
      <delete path="${output}"/>
      <mkdir path="${output}"/>
    </fs>
    <ok to="fetch"/>
    <error to="fail"/>
  </action>

  <fork name="fetch">
    <path start="east"/>
    <path start="west"/>
  </fork>
  <action name="east" retry-max="2" retry-interval="1">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <exec>fetch.sh</exec>
      <argument>east</argument>
      <argument>${day}</argument>
      <argument>${output}</argument>
      <file>fetch.sh</file>
    </shell>
    <ok to="fetched"/>
    <error to="fail"/>
  </action>
  <action name="west" retry-max="2" retry-interval="1">
    <shell xmlns="uri:oozie:shell-action:1.0">
      <exec>fetch.sh</exec>
      <argument>west</argument>
      <argument>${day}</argument>
      <argument>${output}</argument>
      <file>fetch.sh</file>
    </shell>
    <ok to="fetched"/>
    <error to="fail"/>
  </action>
  <join name="fetched" to="publish"/>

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
