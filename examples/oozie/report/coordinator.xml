<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="report" frequency="${coord:days(1)}"
                 start="${start}" end="${end}" timezone="UTC">
  <datasets>
    <include>${apps}/datasets.xml</include>
  </datasets>
  <input-events>
    <data-in name="orders" dataset="orders">
      <instance>${coord:current(0)}</instance>
    </data-in>
  </input-events>
  <output-events>
    <data-out name="totals" dataset="totals">
      <instance>${coord:current(0)}</instance>
    </data-out>
  </output-events>
  <action>
    <workflow>
      <app-path>${apps}/report</app-path>
      <configuration>
        <property>
          <name>input</name>
          <value>${coord:dataIn('orders')}</value>
        </property>
        <property>
          <name>output</name>
          <value>${coord:dataOut('totals')}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
