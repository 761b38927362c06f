<!-- Ranks each day's pages, once the PBC job publish_events has written the day's _DONE. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="top-pages"
                 frequency="${coord:days(1)}" start="${start}" end="${end}" timezone="UTC">
  <controls>
    <timeout>-1</timeout>
    <concurrency>2</concurrency>
  </controls>

  <datasets>
    <dataset name="events" frequency="${coord:days(1)}" initial-instance="${start}" timezone="UTC">
      <uri-template>${nameNode}/events/${YEAR}-${MONTH}-${DAY}</uri-template>
      <done-flag>_DONE</done-flag>
    </dataset>
    <dataset name="ranking" frequency="${coord:days(1)}" initial-instance="${start}" timezone="UTC">
      <uri-template>${nameNode}/reports/${YEAR}-${MONTH}-${DAY}/top-pages.txt</uri-template>
      <done-flag></done-flag>
    </dataset>
  </datasets>

  <input-events>
    <data-in name="events" dataset="events">
      <instance>${coord:current(0)}</instance>
    </data-in>
  </input-events>

  <output-events>
    <data-out name="ranking" dataset="ranking">
      <instance>${coord:current(0)}</instance>
    </data-out>
  </output-events>

  <action>
    <workflow>
      <app-path>${appRoot}</app-path>
      <configuration>
        <property>
          <name>events</name>
          <value>${coord:dataIn('events')}</value>
        </property>
        <property>
          <name>ranking</name>
          <value>${coord:dataOut('ranking')}</value>
        </property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
