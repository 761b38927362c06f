<workflow-app xmlns="uri:oozie:workflow:1.0" name="export">
  <start to="end"/>
  <end name="end"/>
</workflow-app>
