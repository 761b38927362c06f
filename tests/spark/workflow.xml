<workflow-app xmlns="uri:oozie:workflow:1.0" name="total">
  <start to="sum"/>
  <action name="sum">
    <spark xmlns="uri:oozie:spark-action:1.0">
      <prepare>
        <delete path="${lake}/${day}"/>
      </prepare>
      <master>local[1]</master>
      <name>sum of ${day}</name>
      <jar>total.py</jar>
      <spark-opts>--conf spark.test.note="two words" --conf spark.ui.enabled=false</spark-opts>
      <arg>${lake}/${day}</arg>
      <file>prices.txt#input.txt</file>
    </spark>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail">
    <message>${wf:errorMessage('sum')}</message>
  </kill>
  <end name="end"/>
</workflow-app>
