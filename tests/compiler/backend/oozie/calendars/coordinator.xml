<!-- It needs what a PBC job makes, and makes what another needs. -->
<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="index" frequency="${coord:days(1)}"
                 start="2023-12-01T09:00Z" end="2027-01-01T00:00Z" timezone="UTC">
  <datasets>
    <dataset name="pages" frequency="${coord:days(1)}" initial-instance="2023-01-01T00:00Z" timezone="UTC">
      <uri-template>hdfs://nn/pages/${YEAR}-${MONTH}-${DAY}</uri-template>
    </dataset>
    <dataset name="index" frequency="${coord:days(1)}" initial-instance="2023-01-01T00:00Z" timezone="UTC">
      <uri-template>hdfs://nn/index/${YEAR}-${MONTH}-${DAY}</uri-template>
      <done-flag>_INDEXED</done-flag>
    </dataset>
  </datasets>
  <input-events>
    <data-in name="pages" dataset="pages">
      <start-instance>${coord:current(-2)}</start-instance>
      <end-instance>${coord:current(0)}</end-instance>
    </data-in>
  </input-events>
  <input-logic>
    <data-in dataset="pages"/>
  </input-logic>
  <output-events>
    <data-out name="index" dataset="index">
      <instance>${coord:current(0)}</instance>
    </data-out>
  </output-events>
  <action>
    <workflow>
      <app-path>hdfs://nn/apps/index</app-path>
    </workflow>
  </action>
</coordinator-app>
