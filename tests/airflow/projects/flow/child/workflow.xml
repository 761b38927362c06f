<workflow-app xmlns="uri:oozie:workflow:0.5" name="child">
  <start to="first"/>

  <action name="first">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>note</exec>
      <argument>first</argument>
      <argument>${half}</argument>
      <file>../main/note</file>
      <capture-output/>
    </shell>
    <ok to="done"/>
    <error to="second"/>
  </action>

  <action name="second">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>note</exec>
      <argument>second</argument>
      <argument>${wf:lastErrorNode()}</argument>
      <argument>${wf:errorCode('first')}</argument>
      <file>../main/note</file>
      <capture-output/>
    </shell>
    <ok to="done"/>
    <error to="failed"/>
  </action>

  <kill name="failed"><message>Neither worked.</message></kill>
  <end name="done"/>
</workflow-app>
