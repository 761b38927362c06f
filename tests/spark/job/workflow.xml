<!-- The name node is a view of one local folder, so only a client that is told of it finds /out. -->
<workflow-app xmlns="uri:oozie:workflow:1.0" name="total">
  <global>
    <name-node>viewfs://lake</name-node>
    <job-xml>file://${work}/site/hive-site.xml</job-xml>
    <configuration>
      <property><name>fs.viewfs.mounttable.lake.link./out</name><value>file://${work}/lake</value></property>
      <property><name>test.layer</name><value>global</value></property>
      <property><name>test.password</name><value>${db_password}</value></property>
    </configuration>
  </global>
  <start to="sum"/>
  <action name="sum">
    <spark xmlns="uri:oozie:spark-action:1.0">
      <master>local[1]</master>
      <name>sum of ${day}</name>
      <jar>total.py</jar>
      <spark-opts>--conf spark.test.note="two words" --conf spark.ui.enabled=false</spark-opts>
      <arg>/out/${day}</arg>
      <file>prices.txt#input.txt</file>
    </spark>
    <ok to="copy"/>
    <error to="fail"/>
  </action>
  <action name="copy">
    <distcp xmlns="uri:oozie:distcp-action:1.0">
      <arg>-cp</arg>
      <arg>/out/${day}/part-00000</arg>
      <arg>/out/copy</arg>
    </distcp>
    <ok to="query"/>
    <error to="fail"/>
  </action>
  <action name="query">
    <hive2 xmlns="uri:oozie:hive2-action:1.0">
      <jdbc-url>jdbc:hive2://127.0.0.1:${port}/default</jdbc-url>
      <password>${db_password}</password>
      <script>write.hql</script>
      <param>folder=file://${work}/lake/query</param>
      <param>word=${db_password}</param>
    </hive2>
    <ok to="hive"/>
    <error to="fail"/>
  </action>
  <action name="hive">
    <hive xmlns="uri:oozie:hive-action:1.0">
      <configuration>
        <property><name>hive.exec.scratchdir</name><value>file://${work}/scratch</value></property>
      </configuration>
      <script>folders.hql</script>
      <param>word=${hive_password}</param>
    </hive>
    <ok to="end"/>
    <error to="fail"/>
  </action>
  <kill name="fail">
    <message>${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>
  <end name="end"/>
</workflow-app>
