<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="report" frequency="${coord:days(1)}"
                 start="2015-04-01T00:00Z" end="2016-01-01T00:00Z" timezone="UTC">
  <datasets>
    <dataset name="raw" frequency="${coord:days(1)}" initial-instance="2015-04-01T00:00Z" timezone="UTC">
      <uri-template>hdfs://nn/raw/${YEAR}-${MONTH}-${DAY}</uri-template>
    </dataset>
  </datasets>
  <input-events>
    <data-in name="in" dataset="raw"><instance>${coord:current(0)}</instance></data-in>
  </input-events>
  <action><workflow><app-path>workflow.xml</app-path></workflow></action>
</coordinator-app>
