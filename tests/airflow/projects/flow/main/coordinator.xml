<coordinator-app xmlns="uri:oozie:coordinator:0.5" name="flow" frequency="${coord:days(1)}"
                 start="2024-01-01T00:00Z" end="2025-01-01T00:00Z" timezone="UTC">
  <controls><timeout>0</timeout></controls>
  <datasets>
    <dataset name="rates" frequency="${coord:days(1)}" initial-instance="2024-01-01T00:00Z" timezone="UTC">
      <uri-template>hdfs://nn/rates/${YEAR}${MONTH}${DAY}</uri-template>
    </dataset>
    <dataset name="spare" frequency="${coord:days(1)}" initial-instance="2024-01-01T00:00Z" timezone="UTC">
      <uri-template>hdfs://nn/spare/${YEAR}${MONTH}${DAY}</uri-template>
    </dataset>
  </datasets>
  <input-events>
    <data-in name="spare" dataset="spare"><instance>${coord:current(0)}</instance></data-in>
    <data-in name="rates" dataset="rates"><instance>${coord:latest(-1)}</instance></data-in>
  </input-events>
  <input-logic>
    <or name="either"><data-in dataset="spare"/><data-in dataset="rates"/></or>
  </input-logic>
  <action>
    <workflow>
      <app-path>.</app-path>
      <configuration>
        <property><name>input</name><value>${coord:dataIn('either')}</value></property>
        <property><name>day</name><value>${coord:formatTime(coord:nominalTime(), 'dd')}</value></property>
      </configuration>
    </workflow>
  </action>
</coordinator-app>
