INSERT INTO requests (workspace, key, fingerprint, result) VALUES
(1, '\x14069429150abcbf244c4c2fb2c4c46a49c93ca9457263ecd9ebb176de3a58bb',
 '\xcf9b37cccd0595d01bf2ba406d72a490de4451059d637031698d275a4813ded6',
 '{"item":{"id":"t1","type":"request","group":null,"status":"new","priority":"none","fields":{},"locked":false,"test":false,"weight":1,"created_at":"2027-01-02T12:32:39.204375Z","open":true,"assignee":null,"agent":null,"reason":"no_group","subscribers":[]}}'),
(1, '\x21a3230e03772a58aff1b3709a9e232850916337e1fba95c434076b6668c6e08',
 '\x0f55f96f8169cbb44d9d5996c67959181a58b6f4f9f88c5a0c55a7a38772fd8d',
 '"ZILj+kyPu634TzQY1M7MzuOvawSw/HEFbdeDY9fkTeZSruzF6SxfERRKNI5FLjNqDpNZgOEHG2s0NbQKhDkccDI5bdzqszNh/LlhfpCHssnXFA=="');
