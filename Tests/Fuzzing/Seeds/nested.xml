<?xml version="1.0"?>
<shop><aisle id="1" name="Fruit &amp; veg"><note>cool</note><shelf name="Figs"/><shelf><name><![CDATA[Pears]]></name></shelf></aisle><aisle id="2" name="Tea"/></shop>
