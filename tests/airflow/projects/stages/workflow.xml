<workflow-app xmlns="uri:oozie:workflow:1.0" name="nothing">
  <start to="end"/>
  <end name="end"/>
</workflow-app>
