#!/bin/sh
echo $$(date) $$USER $$${price}
