<configuration>
  <property><name>test.site</name><value>fetched</value></property>
  <property><name>test.layer</name><value>job-xml</value></property>
</configuration>
