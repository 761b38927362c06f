<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="total" frequency="${coord:days(1)}"
                 start="2025-01-06T00:00Z" end="2030-01-01T00:00Z" timezone="UTC">
  <action>
    <workflow>
      <app-path>.</app-path>
      <configuration>
        <property>
          <name>day</name>
          <value>${coord:formatTime(coord:nominalTime(), 'yyyy-MM-dd')}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
