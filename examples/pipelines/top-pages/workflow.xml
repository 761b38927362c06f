<workflow-app xmlns="uri:oozie:workflow:0.5" name="top-pages">
  <start to="rank"/>

  <action name="rank">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>rank.sh</exec>
      <argument>${events}</argument>
      <argument>${ranking}</argument>
      <argument>${pageCount}</argument>
      <file>rank.sh</file>
    </shell>
    <ok to="done"/>
    <error to="failed"/>
  </action>

  <kill name="failed">
    <message>The pages could not be ranked: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>

  <end name="done"/>
</workflow-app>
