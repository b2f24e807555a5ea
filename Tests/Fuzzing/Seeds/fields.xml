<data><record id="1"><field name="name">Fruit</field></record>
<record id="2"><field name="name">Figs</field><field name="parent" ref="1"/></record>
<record id="3"><field name="name">Pears</field><field name="parent" ref="1"/></record></data>
