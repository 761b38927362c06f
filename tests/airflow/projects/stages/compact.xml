<coordinator-app xmlns="uri:oozie:coordinator:0.4" name="compact" timezone="UTC"
    frequency="${coord:days(1)}" start="2024-01-01T00:00Z" end="2025-01-01T00:00Z">
  <datasets><include>datasets.xml</include></datasets>
  <input-events>
    <data-in name="in" dataset="verified"><instance>${coord:current(0)}</instance></data-in>
  </input-events>
  <output-events>
    <data-out name="out" dataset="verified"><instance>${coord:current(0)}</instance></data-out>
  </output-events>
  <action><workflow><app-path>workflow.xml</app-path></workflow></action>
</coordinator-app>
