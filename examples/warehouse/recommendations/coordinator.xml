<!-- Trains the shop's recommendations on each day's sales. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="recommendations"
                 frequency="${coord:days(1)}" start="${start}" end="${end}" timezone="UTC">
  <datasets>
    <dataset name="sales" frequency="${coord:days(1)}" initial-instance="${start}" timezone="UTC">
      <uri-template>${nameNode}/sales/${YEAR}-${MONTH}-${DAY}</uri-template>
    </dataset>
  </datasets>

  <input-events>
    <data-in name="sales" dataset="sales">
      <instance>${coord:current(0)}</instance>
    </data-in>
  </input-events>

  <action>
    <workflow>
      <app-path>${appRoot}</app-path>
      <configuration>
        <property>
          <name>date</name>
          <value>${coord:formatTime(coord:nominalTime(), 'yyyy-MM-dd')}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
