// Each example marks what is to be found in it: «a secret», or ‹one in a script›.

#include <functional>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/strings/str_replace.h>
#include <gtest/gtest.h>

#include "compiler/secrets/actions.h"
#include "compiler/secrets/commands.h"
#include "compiler/secrets/files.h"
#include "runtime/support/text.h"

namespace pwc::secrets {
namespace {

using Search = std::function<Finds(std::string_view)>;

const project::SecretSettings no_settings;
const Names usual(no_settings);

void expect_marks(const Search& search, std::initializer_list<const char*> examples) {
  for (const char* example : examples) {
    const std::string text =
        absl::StrReplaceAll(example, {{"«", ""}, {"»", ""}, {"‹", ""}, {"›", ""}});

    std::string marked;
    const char* position = text.data();
    for (const Found& found : search(text)) {
      marked.append(position, found.value.data()).append(found.is_in_script ? "‹" : "«");
      marked.append(found.value).append(found.is_in_script ? "›" : "»");
      position = found.value.data() + found.value.size();
    }
    EXPECT_EQ(marked + position, example);
  }
}

Search as_setting(const Names& names = usual) {
  return [&names](std::string_view text) {
    const std::size_t sign = text.find('=');
    return find_in_setting(names, text.substr(0, sign), text.substr(sign + 1));
  };
}

// A tab divides the words.
Finds as_command(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start <= text.size(); start += words.back().size() + 1) {
    words.push_back(text.substr(start, text.find('\t', start) - start));
  }
  return find_in_command(usual, words);
}

Search as_file(const char* name) {
  return [name](std::string_view text) {
    return find_in_file(usual, format_of(usual, name, text), text);
  };
}

// A tab divides the elements, and a colon follows the name of each.
Search as_action(const char* type) {
  return [type](std::string_view text) {
    std::vector<ActionElement> elements;
    while (!text.empty()) {
      std::string_view element = support::take_until(text, "\t");
      const std::string_view name = support::take_until(element, ":");
      elements.push_back({name, element});
    }
    return find_in_action(usual, type, elements);
  };
}

TEST(Secrets, AreKnownByName) {
  expect_marks(as_setting(),
               {"db_password=«two words»", "db_pass=«maple»", "dbPwd=«maple»", "MYSQL_PWD=«maple»",
                "PGPASSWORD=«123»", "pass=«hunter2»", "hivePw=«maple»", "db.password.prod=«maple»",
                "password2=«maple»", "client_secret=«/abc+def»", "github_token=«ghp_0123abc»",
                "AWS_SECRET_ACCESS_KEY=«maple»", "AWS_SESSION_TOKEN=«maple»", "api-key=«maple»"});
}

TEST(Secrets, AreKnownByHadoopsList) {
  expect_marks(as_setting(),
               {"fs.s3a.secret.key=«x»", "fs.s3a.bucket.logs.session.token=«x»",
                "fs.s3a.session.key=«x»", "fs.s3n.awsSecretAccessKey=«x»",
                "fs.s3a.server-side-encryption.key=«x»", "spark.hadoop.fs.s3a.access.key=«x»",
                "ssl.keystore.pass=«x»", "fs.azure.account.key.lake.blob.core.windows.net=«x»",
                "fs.azure.sas.data.lake.blob.core.windows.net=«sv=1&sig=x»",
                "fs.azure.account.oauth2.client.secret.lake.dfs.core.windows.net=«x»",
                "fs.adl.oauth2.credential=«x»", "dfs.webhdfs.oauth2.refresh.token=«x»",
                "javax.jdo.option.ConnectionPassword=«x»"});
}

TEST(Secrets, AreNotSeenInOtherSettings) {
  expect_marks(as_setting(),
               {"password_file=/keys/db",
                "is_secret=1",
                "is_secret=Y",
                "pass=2",
                "first_pass=counts",
                "bypass=cache",
                "compass=north",
                "max_tokens=512",
                "token_count=12",
                "split_token=<sep>",
                "token=word",
                "PWD=work",
                "PWD=/tmp",
                "use_password=true",
                "password=${other}",
                "secret_name=orders",
                "sort_key=order_id",
                "private_key=/keys/id",
                "secretary=someone",
                "hive_credential=hcat_cred",
                "fs.s3a.aws.credentials.provider=org.example.Provider",
                "fs.azure.account.keyprovider.lake=org.example.Provider",
                "fs.azure.sas.token.provider.type.lake.dfs.core.windows.net=org.example.Provider",
                "fs.azure.account.oauth2.client.endpoint=https://login.invalid/oauth2/token",
                "hadoop.security.credential.provider.path=jceks://hdfs/keys.jceks",
                "mapreduce.job.complete.cancel.delegation.tokens=false"});
}

TEST(Secrets, AreKnownInUrls) {
  expect_marks(as_setting(),
               {"u=https://etl:«p@ss»@feed.invalid/a@b",
                "u=s3a://KEY:«se/cr+et»@bucket/data",
                "u=ftp://me@example.org:«x»@host/",
                "u=redis://:«x»@host:6379",
                "u=ftp://a:«x»@one/,ftp://b:«y»@two/",
                "u=https://«ghp_0123456789abcdefghij»@git.invalid/repo.git",
                "u=https://api.invalid/v1?day=1&token=«x1»&page=2#top",
                "u=https://hooks.slack.com/services/«T0/B0/abc»",
                "u=jdbc:mysql://db/sales?user=etl&password=«a;b#c»&useSSL=true",
                "u=jdbc:mysql://(host=db,password=«x»)/sales",
                "u=jdbc:postgresql://db:5432/sales?sslpassword=«x»",
                "u=jdbc:hive2://db:10000/sales;trustStorePassword=«x»;password=«y»?a=b",
                "u=jdbc:sqlserver://db:1433;user=me@corp;password={«a;b»};encrypt=true",
                "u=jdbc:db2://db:50000/sales:password=«x»;user=etl;",
                "u=jdbc:teradata://db/USER=etl,PASSWORD=«x»,TMODE=ANSI",
                "u=jdbc:oracle:thin:scott/«tiger»@//db:1521/sales",
                "u=jdbc:impala://db;UID=etl;PWD=«x»",
                "u=${base};password=«x»",
                "u=Server=db;User Id=etl;Password=«a b»;Port=1",
                "u=host=db user=etl password=«x»",
                "u=AccountName=lake;AccountKey=«abc==»"});
}

TEST(Secrets, AreNotSeenInOtherUrls) {
  expect_marks(
      as_setting(),
      {"u=wasb://lake@store.invalid/orders", "u=hdfs://nn:8020/user/me@corp/data",
       "u=hdfs://nn:${port}/a@b", "u=ssh://git@host:22/repo.git", "u=git@host:team/repo.git",
       "u=abfs://a-container-with-a-long-name@lake.dfs.core.windows.net/",
       "u=jdbc:oracle:thin:@//db:1521/sales", "u=hdfs://nn/data/token=abc123/pass=first",
       "u=hcat://db:9083/a/b/day=1;token=abc123", "u=https://api.invalid/?page_token=abc123&pass=2",
       "u=jdbc:hive2://db/sales;principal=hive/_HOST@REALM"});
}

TEST(Secrets, AreKnownInCommands) {
  expect_marks(
      as_command,
      {"sqoop\timport\t--password\t«a b»\t--table\tt", "load\t-password\t«x»",
       "load\t--db-password=«x»", "beeline\t-n\tetl\t-p\t«x»", "/usr/bin/mysql\t-uetl\t-p«x»",
       "sudo\t-u\tetl\tmysqldump\t-p«x»", "curl\t-u\tetl:«a:b»\thttps://feed.invalid",
       "curl\t-H\tAuthorization: Bearer «abc»", "curl\t-H\tX-Api-Key: «abc»",
       "curl\t-d\t{\"user\": \"etl\", \"password\": \"«x»\"}",
       "sqlplus\t-s\tscott/«tiger»@db\t@a/b", "sshpass\t-p\t«x»\tssh\t-p\t22\thost",
       "java\t-Djavax.net.ssl.trustStorePassword=«x»",
       "spark\t--conf\tspark.executorEnv.DB_PASS=«maple»",
       "spark\t--conf\tspark.driver.extraJavaOptions=-Xmx1g -Ddb.password=«x»",
       "load\tsasl.jaas.config=org.PlainLoginModule required username=\"a\" password=\"«x»\";"});
}

TEST(Secrets, AreNotSeenInOtherCommands) {
  expect_marks(
      as_command,
      {"sqoop\t--password-file\t/keys/db\t--password-alias\tdb\t-P", "mkdir\t-p\tfolder",
       "mysql\t-p\tsales", "mysql\t--password\tsales", "psql\t-p\t5432\t--no-password\tsales",
       "copy\tmysql\t-parallel", "load\t--password\t--verbose", "load\t--pass\t2",
       "curl\t-u\tetl\t-H\tAccept: text/plain", "echo\tthe password is wrong"});
}

TEST(Secrets, StayInQueriesAndScripts) {
  expect_marks(as_setting(), {"q=SELECT * FROM t WHERE password=old_password",
                              "where=password=old_password", "c=user=7 AND password=other",
                              "q=CREATE TABLE t LOCATION 's3a://key:‹x›@bucket/t'"});
  expect_marks(as_command, {"sqoop\t--where\tpassword=old_password", "hive\t-e\tpassword=x",
                            "sh\t-c\tsecret=answer; mysql -p‹x› && mkdir -pv a"});
  expect_marks(as_file("load.sh"),
               {"# it's --password x\nexport PGPASSWORD='‹x›'\npassword=$(cat f)\n",
                "sqoop import \\\n --password ‹x› \\\n --password \"$other\"\nmkdir -pv a\n"});
}

TEST(Secrets, AreKnownInFilesOfSettings) {
  expect_marks(as_file("db.properties"),
               {"\xEF\xBB\xBFpassword = «a b»\r\nuser=etl\r\n", "password:«a\\\n  b»\npass=2",
                "# password is below\n#password=«old»\n"});
  expect_marks(as_file("app.yaml"),
               {"db:\n  password: \"«a #b»\" # note\n  secret: # note\n  api_key: «x» # note"});
  expect_marks(as_file("app.json"),
               {R"({"db": {"password": "«a\"b»"}, "list": ["password", "x"]})"});
  expect_marks(as_file("pool.xml"), {R"(<Resource user="etl" password='«x»'/>)",
                                     R"(<property name="db.password" value="«x»"/>)"});
  expect_marks(as_file("import.txt"), {"import\n--password\n«x»\n--table\nt\n"});
  expect_marks(
      as_file("hive-site.xml"),
      {"<property><name>a.password</name>\n<value> «x&amp;y» </value></property>",
       "<property><value><![CDATA[«<x>»]]></value><name>a.password</name></property>"
       "<property><name>a.user</name><value>etl</value></property>",
       "<property><name>url</name><value>jdbc:a://b?c=d&amp;password=«x»&amp;e=f</value>"});
}

TEST(Secrets, AreKnownByLessUsualNamesAndShapes) {
  expect_marks(
      as_setting(),
      {"password_mysql=«maple»", "db_pass=«/Maple42»", "u=etl:«x»@tcp(db:3306)/sales",
       "passwordDb=«maple»", "password_crm=«maple42»", "db_password=«$ABC»",
       "secret_key=«/aB3/cD4eF5gH6»", "u=https://etl:«1234#x»@host/a", "u=mysql://etl:«/x»@host/a",
       "oracle_conn=scott/«tiger»@db", "mapreduce.map.env=DB_PASSWORD=«x»",
       "mapreduce.map.env=A=1,DB_PASSWORD=«a,b»,B=2,C_PASSWORD=$OTHER",
       "oozie.launcher.env=A=1:DB_PASSWORD=«x»:B=2"});
}

TEST(Secrets, AreNotSeenInPathsTablesOrSchemas) {
  expect_marks(as_setting(),
               {"hdfs_path_password=/user/etl/db.password", "sqoop_password=hdfs:///user/etl/.pw",
                "boarding_pass=flights.boarding", "password_hash=sha256", "password_source=vault",
                "login=etl/host@EXAMPLE.ORG", "u=jdbc:hive2://db:10000#owner=me@corp"});
  expect_marks(as_action("sqoop"), {"command:import --map-column-java password=String,id=Long",
                                    "arg:--map-column-hive\targ:api_key=STRING"});
  expect_marks(as_file("schema.json"), {R"j({"password": "string", "api_key": "varchar(64)"})j"});
  expect_marks(as_action("email"), {"body:Try --password help, or https://host/?token=‹abcdef›"});
}

TEST(Secrets, AreTheWordsThatTheProgramGets) {
  expect_marks(
      as_action("ssh"),
      {"command:load\targ:--password\targ:«two words»", "command:load\targs:--password «one» more",
       "command:load --password $variable", "command:load --password '«$text»'"});
  expect_marks(as_action("sqoop"), {"command:import --password «$abc» --table t",
                                    "command:import --password «abc;» --table t"});
}

TEST(Secrets, AreKnownAnywhereInALineOfSettings) {
  expect_marks(as_file("a.toml"),
               {R"(db = { user = "u", password = "«x»" })", R"(urls = ["ftp://u:«x»@host"])"});
  expect_marks(as_file("jaas.conf"),
               {R"(org.LoginModule required debug=true username="u" password="«x»";)"});
  expect_marks(as_file("a.yaml"),
               {"db: {user: u, password: «x», port: 1}",
                "- name: DB_PASSWORD\n  value: «x»\n- name: A\n  value: b", "- ftp://u:«x»@host",
                "password: '«it''s»'", "password: *other"});
  expect_marks(as_file("a.env"), {R"(export A_PASSWORD="«a\"b»")", "A_PASSWORD=$OTHER"});
  expect_marks(as_file("a.ini"),
               {"db password = «x»", "password «x»", "use_password = true # note"});
  expect_marks(as_file("a.json"),
               {R"([{"name": "db_password", "value": "«x»"}, "Server=h;Pwd=«y»"])"});
  expect_marks(as_file("a.xml"), {R"(<entry key="db.password">«x»</entry><entry key="a">b</entry>)",
                                  R"(<property name="a.password">«x»</property>)",
                                  R"(<add key="password" value="«x»"/>)"});
  expect_marks(as_file("db.properties.template"), {"password=«x»"});
}

TEST(Secrets, AreUnsureWhereReadersDiffer) {
  for (const auto& [name, text] : std::initializer_list<std::pair<const char*, const char*>>{
           {"credentials", "[default]\naws_secret_access_key = x\n"},
           {".s3cfg", "secret_key = x"},
           {"a.ini", "password = abc #def"},
           {"a.yaml", "password: |\n  x\n"},
           {"a.yaml", "password:\n  x\n"},
           {"a.toml", R"(password = """x""")"},
           {"a.json", R"({"password": 918273})"}}) {
    const Finds finds = as_file(name)(text);
    EXPECT_TRUE(finds.size() == 1 && finds.front().is_unsure) << text;
  }
}

TEST(Secrets, ArePointedOutInHivesSettings) {
  expect_marks(as_file("a.hql"),
               {"SET fs.s3a.secret.key=‹x›;", "TBLPROPERTIES ('hive.sql.dbcp.password'='‹x›')",
                "set fs.s3a.secret.key=${key};", "UPDATE users SET password='x';",
                "UPDATE users u SET u.password = o.password;"});
}

TEST(Secrets, AreNamedByTheProject) {
  const project::SecretSettings settings{.include = {"*_pin"}, .exclude = {"demo.*"}};
  const Names names(settings);

  expect_marks(as_setting(names), {"CARD_PIN=«1»", "demo.password=maple", "demo.url=ftp://a:b@host",
                                   "db.password=«maple»"});
}

// The code that replaces them relies on this.
TEST(Secrets, LieInOrderWithinAnyText) {
  const std::vector<std::string> pieces{"password", "--password", "mysql", "-p",    "sh",
                                        "-c",       "curl",       "-H",    "jdbc:", "oracle:thin:",
                                        "https",    "://",        "user",  "=",     "=",
                                        ":",        "@",          "/",     ";",     "&",
                                        "?",        ",",          " ",     " ",     "\t",
                                        "\n",       "\"",         "'",     "\\",    "#",
                                        "{",        "}",          "<",     ">",     "<value>",
                                        "<name>",   "<![CDATA[",  "x1",    "$"};
  std::mt19937 random(1);
  std::size_t count = 0;

  for (int round = 0; round < 5000; ++round) {
    std::string text = "a=";
    for (int length = 0; length < 14; ++length) {
      text += pieces[random() % pieces.size()];
    }

    for (const Search& search :
         {as_setting(), Search(as_command), as_file("a.sh"), as_file("a.xml"), as_file("a.ini"),
          as_file("a.json"), as_file("a.yaml"), as_file("a.hql")}) {
      const char* position = text.data();
      for (const Found& found : search(text)) {
        ASSERT_TRUE(lies_in(found, text) && position <= found.value.data()) << text;
        position = found.value.data() + found.value.size();
        ASSERT_LE(position, text.data() + text.size()) << text;
        ++count;
      }
    }
  }
  EXPECT_GT(count, 50U);
}

}  // namespace
}  // namespace pwc::secrets
