<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
  <channel>
    <title>The Example Ledger</title>
    <link>https://ledger.example/</link>
    <language>en</language>
    <item>
      <title>El regulador multa a Norvia</title>
      <link>https://ledger.example/multa</link>
      <pubDate>Tue, 16 Jul 2024 10:00:00 CEST</pubDate>
      <description>&lt;p&gt;La empresa &lt;b&gt;engañó&lt;/b&gt; a sus clientes.&lt;/p&gt;</description>
    </item>
  </channel>
</rss>
