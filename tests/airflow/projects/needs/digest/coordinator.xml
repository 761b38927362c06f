<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="digest" frequency="${coord:hours(6)}"
                 start="2020-01-01T00:00Z" end="3000-01-01T00:00Z" timezone="UTC">
  <datasets>
    <dataset name="base" frequency="${coord:days(1)}" initial-instance="2019-01-01T00:00Z" timezone="UTC">
      <uri-template>hdfs://nn/base/${YEAR}/${MONTH}/${DAY}</uri-template>
    </dataset>
    <dataset name="digest" frequency="${coord:hours(6)}" initial-instance="2019-01-01T00:00Z" timezone="UTC">
      <uri-template>hdfs://nn/digest/${YEAR}-${MONTH}-${DAY}/${HOUR}</uri-template>
    </dataset>
  </datasets>
  <input-events>
    <data-in name="week" dataset="base">
      <start-instance>${coord:current(-7)}</start-instance>
      <end-instance>${coord:current(-1)}</end-instance>
    </data-in>
    <data-in name="previous" dataset="digest"><instance>${coord:current(-1)}</instance></data-in>
  </input-events>
  <output-events>
    <data-out name="digest" dataset="digest"><instance>${coord:current(0)}</instance></data-out>
  </output-events>
  <action><workflow><app-path>hdfs://nn/apps/remote</app-path></workflow></action>
</coordinator-app>
