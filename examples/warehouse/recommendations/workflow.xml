<workflow-app xmlns="uri:oozie:workflow:0.5" name="recommendations">
  <start to="features"/>

  <fork name="features">
    <path start="customer-features"/>
    <path start="product-features"/>
  </fork>

  <action name="customer-features">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>etl</exec>
      <argument>build</argument>
      <argument>customer_features</argument>
      <argument>${date}</argument>
    </shell>
    <ok to="joined"/>
    <error to="failed"/>
  </action>

  <action name="product-features">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>etl</exec>
      <argument>build</argument>
      <argument>product_features</argument>
      <argument>${date}</argument>
    </shell>
    <ok to="joined"/>
    <error to="failed"/>
  </action>

  <join name="joined" to="train"/>

  <action name="train">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>etl</exec>
      <argument>train</argument>
      <argument>model</argument>
      <argument>${date}</argument>
    </shell>
    <ok to="publish"/>
    <error to="failed"/>
  </action>

  <action name="publish">
    <shell xmlns="uri:oozie:shell-action:0.3">
      <exec>etl</exec>
      <argument>publish</argument>
      <argument>model</argument>
      <argument>${date}</argument>
    </shell>
    <ok to="done"/>
    <error to="failed"/>
  </action>

  <kill name="failed">
    <message>${wf:lastErrorNode()}: ${wf:errorMessage(wf:lastErrorNode())}</message>
  </kill>

  <end name="done"/>
</workflow-app>
