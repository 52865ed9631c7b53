"""What a seat wrote, a faithful claim on it, and a figure in that claim with a false one.

Written for these tests by a model.
"""

CORPUS = [
    (
        "The licence changed in 2024, and again in 2025.",
        "The licence changed in 2024.",
        "2024",
        "2023",
    ),
    ("Support runs from 2019–2027.", "Support ends in 2027.", "2027", "2029"),
    ("The contract covers 2021-2023 only.", "It covers 2021 to 2023.", "2021", "2020"),
    ("It shipped on 2026-03-14.", "It shipped on 14 March 2026.", "14", "17"),
    ("Expect 10–15 nodes at the peak.", "The peak needs between 10 and 15 nodes.", "15", "50"),
    ("A rewrite costs $2–3 million.", "A rewrite costs at least $2 million.", "$2", "$4"),
    ("Latency is 20~25 ms in one region.", "Latency is 20 to 25 ms.", "25", "35"),
    ("Churn fell by 12.5% after the change.", "Churn fell 12.5 percent.", "12.5", "125"),
    ("About **40%** of jobs are retried.", "40 % of jobs are retried.", "40", "4"),
    ("The uptime target is 99.95%.", "The target is 99.95% uptime.", "99.95", "99.99"),
    ("Upgrade to Python 3.11.7 first.", "Python 3.11 comes first.", "3.11", "3.12"),
    (
        "The fix is in v2.10.1 of the driver.",
        "Driver version 2.10.1 has the fix.",
        "2.10.1",
        "2.1.10",
    ),
    ("PostgreSQL 15 added MERGE.", "MERGE needs PostgreSQL 15.", "15", "14"),
    ("It handles 1,200 writes a second.", "It handles 1.2k writes a second.", "1.2k", "12k"),
    ("We store 1.5M rows in S3.", "S3 holds 1,500,000 rows.", "1,500,000", "150,000"),
    ("Keep three replicas.", "Keep 3 replicas.", "3", "5"),
    ("1. Freeze writes.\n2. Copy 80 tables.\n3. Switch over.", "Copy the 80 tables.", "80", "3"),
    ("Rotate the keys every 90 days.", "1. Rotate keys every 90 days.", "90", "60"),
    ("| Plan | Price |\n|---|---|\n| Team | $49.00 |", "The Team plan costs $49.", "$49", "$94"),
    ("Set `max_connections = 200` on the primary.", "Allow 200 connections.", "200", "2000"),
    ("Die Miete steigt um 3,5 % pro Jahr.", "Die Miete steigt jährlich um 3,5 %.", "3,5", "35"),
    (
        "Das kostet 1.200,50 Euro im Monat.",
        "That costs 1,200.50 euros a month.",
        "1,200.50",
        "1,250",
    ),
    ("Rund 2,4 Mio. Kunden sind betroffen.", "Betroffen sind 2,4 Millionen Kunden.", "2,4", "4,2"),
    ("Le budget est de 12 000 € par an.", "Le budget annuel est de 12000 €.", "12000", "1200"),
    ("El interés es del 4,25 % anual.", "The interest is 4.25% a year.", "4.25", "4.52"),
    ("Выручка выросла до 7,8 млн рублей.", "Выручка достигла 7,8 млн рублей.", "7,8", "8,7"),
    ("每天大约有3万个任务。", "每天约有30000个任务。", "30000", "3000"),
    ("移行には６か月かかります。", "移行には6か月かかる。", "6", "9"),
    ("월 비용은 50만 원입니다.", "월 비용은 500,000원이다.", "500,000", "50,000"),
    ("लागत ₹5,00,000 है।", "The cost is ₹5 lakh.", "5", "7"),
    ("تبلغ النسبة ٢٥٪ فقط.", "The share is only 25%.", "25", "52"),
]
