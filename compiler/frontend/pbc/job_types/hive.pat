job_type :hive do
  attributes :hive_ql, :output_prefix, :compression, :exec_user, :props, :name_suffix

  id { ['hive', @name_suffix].compact.join('_') }

  commands do
    reject :hive_ql, 'this `hive` job has no `hive_ql`' unless @hive_ql
    run 'hive', '-e', @hive_ql
  end
end
