<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="queue" frequency="${coord:hours(8)}"
                 start="2015-04-04T00:00Z" end="2015-04-05T00:00Z" timezone="UTC">
  <controls><concurrency>1</concurrency></controls>
  <datasets>
    <dataset name="feed" frequency="${coord:hours(8)}" initial-instance="2015-01-01T00:00Z" timezone="UTC">
      <uri-template>${feed}/${HOUR}</uri-template>
      <done-flag></done-flag>
    </dataset>
  </datasets>
  <input-events>
    <data-in name="feed" dataset="feed"><instance>${coord:current(0)}</instance></data-in>
  </input-events>
  <action><workflow><app-path>.</app-path></workflow></action>
</coordinator-app>
