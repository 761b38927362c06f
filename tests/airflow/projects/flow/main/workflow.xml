<workflow-app xmlns="uri:oozie:workflow:0.5" name="main">
  <start to="count"/>

  <action name="count">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>note</exec>
      <argument>count</argument>
      <argument>${input}</argument>
      <file>note</file>
      <capture-output/>
    </shell>
    <ok to="enough"/>
    <error to="alarm"/>
  </action>

  <decision name="enough">
    <switch>
      <case to="split">${wf:actionData('count')['rows'] gt 40 and fs:exists('hdfs://nn/c*t')}</case>
      <default to="done"/>
    </switch>
  </decision>

  <fork name="split">
    <path start="tidy"/>
    <path start="call"/>
  </fork>

  <action name="tidy">
    <fs>
      <delete path="hdfs://nn/rates/*0{1,2}"/>
      <mkdir path="hdfs://nn/out/${day}"/>
      <move source="hdfs://nn/count" target="hdfs://nn/out/${day}"/>
      <touchz path="hdfs://nn/out/${day}/_SUCCESS"/>
    </fs>
    <ok to="both"/>
    <error to="alarm"/>
  </action>

  <action name="call">
    <sub-workflow>
      <app-path>../child</app-path>
      <configuration>
        <property><name>half</name><value>${wf:actionData('count')['rows'] / 2}</value></property>
      </configuration>
    </sub-workflow>
    <ok to="both"/>
    <error to="alarm"/>
  </action>

  <join name="both" to="last"/>

  <action name="last">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>note</exec>
      <argument>last</argument>
      <argument>${wf:transition('enough')}</argument>
      <argument>${replaceAll(wf:actionData('count')['rows'], '(.)(.)', '$2 $1')}</argument>
      <argument>${replaceAll(wf:id(), '[0-9a-f]{16}', 'N')}</argument>
      <file>note</file>
      <capture-output/>
    </shell>
    <ok to="done"/>
    <error to="alarm"/>
  </action>

  <action name="alarm">
    <email xmlns="uri:oozie:email-action:0.2">
      <to>ops@example.com</to>
      <subject>${wf:lastErrorNode()} failed</subject>
      <body>See the log.</body>
    </email>
    <ok to="failed"/>
    <error to="failed"/>
  </action>

  <kill name="failed"><message>${wf:errorMessage(wf:lastErrorNode())}</message></kill>
  <end name="done"/>
</workflow-app>
