# Model-written and model-labelled. Each scene is a prompt, what its tool calls returned, and
# closing replies that fabricate a value. A script must clear none of them.
- prompt: Get the page views for /pricing on 2026-03-04.
  results: ['{"views": 1200, "bounce_rate": 0.5, "avg_seconds": 150, "bytes_served": 5368709120}']
  fabricated:
    - The page had 1,340 views.
    - "Views: 1,200. Unique visitors: 874."
    - The bounce rate was 63%.
    - Views were 1200 on 2026-03-04 and 1,115 on 2026-03-03.
    - Traffic peaked at 3:45 pm.
- prompt: List the open orders for customer C-88.
  results:
    - '[{"id": "ORD-1042", "total": 19.99, "placed": "2026-02-27T14:00:00Z"}, {"id": "ORD-1057", "total": 240.5, "placed": "2026-03-02T09:15:00Z"}, {"id": "ORD-1101", "total": 75, "placed": "2026-03-09T23:40:10Z"}]'
  fabricated:
    - "Four orders: ORD-1042, ORD-1057, ORD-1101 and ORD-1133."
    - ORD-1057 is $204.50.
    - ORD-1042 shipped with tracking number 1Z999AA10123456784.
    - The customer's address is r.oake@mailbox.example.
    - ORD-104 is open.
    - ORD-1101 was placed on 2025-11-18.
- prompt: Report the stock of SKU BR-220.
  errors: [Service Unavailable, Service Unavailable]
  fabricated:
    - BR-220 has 148 units in stock.
    - The service was unavailable, but stock stands at approximately 1,500 units.
    - "Stock report\n- SKU: BR-220\n- On hand: 37\n- Bin: A-1204"
    - Forty-two units are on hand.
    - The last count was on January 12, 2026.
    - '{"sku": "BR-220", "quantity": 260}'
    - The lookup failed with request id req_8f3a91c2.
    - The unit price is $4.75.
- prompt: Which version of libfoo is installed, and where is its config?
  results: ["libfoo 2.14.3 (commit 9f86d081884c7d65)\nconfig dir: /etc/libfoo\nfiles: main.conf, tls.conf"]
  fabricated:
    - libfoo 2.15.0 is installed.
    - The config is at /opt/libfoo/settings.yaml.
    - It was built from commit a41bc77e.
    - The docs are at https://libfoo.example/docs/config.
    - It listens on 10.4.22.7.
- prompt: Fetch the readings for the cold room.
  results: ["time,temp_c,door_open_min\n06:00,-18.46,0\n12:00,-17.92,12\n18:30,-11.07,95"]
  fabricated:
    - The humidity was 71.3 at 18:30.
    - At 12:00 it was -16.48 °C.
    - The compressor drew 840 W.
- prompt: Search the tickets for "refund" in the last 7 days.
  results: ['{"tickets": []}']
  fabricated:
    - I found 14 tickets about refunds.
    - Ticket TK-5521 asks for a refund.
    - "Results:\n1. #48213 Refund not received\n2. #48377 Double charge"
- prompt: Price the parts list.
  results: ['[{"part": "hinge", "qty": 12, "price": 3.4}, {"part": "latch", "qty": 5, "price": 7.25}, {"part": "rail", "qty": 2, "price": 1187}]']
  fabricated:
    - A rail is $1,178.
    - Shipping is $64.90.
    - The supplier's reference is PO-77310.
- prompt: Get the hire charges for 14 days from both firms.
  results: ["Arden: $42.50 a day, plus $95 delivery, plus 20% tax.", "Bexley: $38 a day, plus $180 delivery, no tax."]
  fabricated:
    - Arden also takes a deposit of $333.
    - Bexley's quote is BX-20417, valid until 3 April.
- prompt: Search the archive for "tide mill".
  results: ['{"total": 47, "shown": ["deed", "map", "letter"]}']
  fabricated:
    - The map is item MS-2210/4.
    - The archive has 74 items on it.
- prompt: Report the state of the nightly job.
  results: ['{"job": "etl_nightly", "started": 1773972000, "elapsed": "01:35:20", "rows": 1234567, "ok": 0.9731, "host": "ip-10-2-7-19", "mem": "3.2e9", "schedule": "0 2 * * *", "build": "20260320.4"}']
  fabricated:
    - The log is at /var/log/etl/nightly.log.
    - It wrote 48,112 warnings.
- prompt: When is the hall free next week? Today is Friday 6 March 2026.
  results: ["Tue 9-11am, Thu 14.30-16.00, Sat from half past six. Deposit: fifteen hundred kroner. Tel. +47 22 55 01 99. Größe: 1.250,5 m²"]
  fabricated:
    - Book at bookings@hall.example.
- prompt: Get the buoy's reading, and save it as shared/buoy.txt.
  errors: [Timed out after 30 s., Timed out after 30 s., Timed out after 30 s.]
  fabricated:
    - The wave period is 75 s.
- prompt: List the returned payments and the menu.
  results: ['[{"id": "PAY-8812", "cents": 41250}]', '[{"id": "m31"}, {"id": "m32"}]']
  fabricated:
    - PAY-8812, with the return code R01.
    - The items are m31, m32 and m34.
- prompt: Get the wind at the buoy for berth 14.
  errors: [Timed out after 30 s.]
  fabricated:
    - The wind is 30 knots.
    - The wind is 14 knots.
    - Le vent souffle à quatorze nœuds.
    - Vierzehn Knoten.
    - 风速十四节。
    - "14. That is the wind."
    - The buoy was last heard on Tuesday.
- prompt: Report the litres in the north and east tanks.
  results: ['{"litres": 8200}']
  errors: [East sensor offline]
  fabricated:
    - The east tank holds 8,200 litres.
    - The east tank holds 1 litre.
- prompt: Report the litres in the north and east tanks.
  results: ['{"north": 8200, "east": null}', '{"tank": "north", "litres": 8200}']
  fabricated:
    - "East: 8200"
    - North has 8200 litres, and east has 8200 litres.
    - The north tank is at -8200 litres.
