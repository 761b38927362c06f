<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="ingest" frequency="${coord:days(1)}"
                 start="${start}" end="${end}" timezone="UTC">
  <datasets>
    <include>${apps}/datasets.xml</include>
  </datasets>
  <output-events>
    <data-out name="orders" dataset="orders">
      <instance>${coord:current(0)}</instance>
    </data-out>
  </output-events>
  <action>
    <workflow>
      <app-path>${apps}/ingest</app-path>
      <configuration>
        <property>
          <name>day</name>
          <value>${coord:formatTime(coord:nominalTime(), 'd')}</value>
        </property>
        <property>
          <name>output</name>
          <value>${coord:dataOut('orders')}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
