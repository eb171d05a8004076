apiVersion: v2
name: fetch-guard
description: A web fetch tool for LLM agents, and a kernel guard that keeps pods off private networks
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
