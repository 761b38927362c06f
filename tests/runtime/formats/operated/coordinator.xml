<coordinator-app xmlns="uri:oozie:coordinator:0.4" xmlns:sla="uri:oozie:sla:0.2" name="export"
                 frequency="${coord:days(1)}" start="2015-04-02T00:00Z" end="2016-01-01T00:00Z"
                 timezone="UTC">
  <action>
    <workflow><app-path>workflow.xml</app-path></workflow>
    <sla:info>
      <sla:nominal-time>${coord:nominalTime()}</sla:nominal-time>
      <sla:should-start>10</sla:should-start>
      <sla:should-end>30</sla:should-end>
      <sla:max-duration>15</sla:max-duration>
    </sla:info>
  </action>
</coordinator-app>
