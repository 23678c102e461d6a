filedesc://a.arc 0.0.0.0 20260102030405 text/plain 68
1 0 Example
URL IP-address Archive-date Content-type Archive-length

http://a.example/a b 192.0.2.1 20260102030405 text/html 53
HTTP/1.1 200 OK
Content-Type: text/html

<p>hi</p>
http://b.example/ 192.0.2.1 20260102030405 text/html 9
HTTP/1.1 200 OK
Content-Type: text/html

<p>hi</p>
dns:c.example 192.0.2.1 20260102030405 text/html 53
HTTP/1.1 200 OK
Content-Type: text/html

<p>hi</p>
