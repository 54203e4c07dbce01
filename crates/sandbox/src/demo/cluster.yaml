# The demo's cluster: small, and with one of every state worth seeing.

defaultNodeSelector: region=primary

nodes:
  - { name: master-0, role: master, cores: 8 }
  - { name: master-1, role: master, cores: 8 }
  - { name: master-2, role: master, cores: 8 }
  - { name: infra-0, role: infra, cores: 16, labels: { example.com/edge: "true" } }
  - { name: infra-1, role: infra, cores: 16 }
  - { name: openshift-minion-1, cores: 8 }
  - { name: openshift-minion-2, cores: 8 }
  - { name: worker-0, cores: 32, labels: { example.com/storage: ssd } }
  - { name: worker-1, cores: 32, labels: { example.com/storage: ssd } }
  - { name: worker-2, cores: 32, notReady: true }
  - { name: worker-3, cores: 16, cordoned: true, labels: { maintenance: firmware } }
  - { name: worker-4, cores: 16 }
  - { name: worker-5, cores: 16 }
  - name: worker-gpu-0
    cores: 64
    gpus: 4
    labels: { example.com/accelerator: a100 }
    taints: [{ key: nvidia.com/gpu, value: present, effect: NoSchedule }]

daemonSets:
  node-agent: { kubernetes.io/os: linux }
  gpu-device-plugin: { example.com/accelerator: a100 }

# Pods belong to a Deployment unless they name another kind.
projects:
  - { name: default, nodeSelector: "" }
  - { name: kube-node-lease, nodeSelector: "" }
  - { name: kube-public, nodeSelector: "" }
  - { name: kube-system, nodeSelector: "" }
  - { name: openshift, nodeSelector: "" }
  - name: openshift-infra
    pods: [{ app: metrics, count: 2, cpu: 100m, memory: 256Mi }]
  - name: openshift-ingress
    nodeSelector: region=infra
    tolerates: node-role.kubernetes.io/infra
    pods: [{ app: router, count: 2, cpu: 100m, memory: 256Mi, node: infra-1 }]
  - name: edge-router
    title: Edge router
    requester: network-ops
    nodeSelector: region=infra,example.com/edge=true
    tolerates: node-role.kubernetes.io/infra
    pods: [{ app: gateway, count: 2, cpu: 500m, memory: 512Mi, node: infra-0, budget: { minAvailable: 2 } }]
  - name: billing-prod
    title: Billing
    requester: payments+ops@example.com
    labels: { tier: prod, team: billing }
    secrets: 9
    pods:
      - { kind: StatefulSet, app: api, count: 8, cpu: 500m, memory: 1Gi, budget: { maxUnavailable: 1 } }
      - { app: invoicer, count: 5, cpu: 250m, memory: 1Gi }
      - { kind: Pod, app: migrate, count: 1, cpu: "1", memory: 2Gi, phase: Succeeded }
  - name: billing-stage
    title: Billing (stage)
    requester: payments+ops@example.com
    labels: { tier: stage, team: billing }
    secrets: 4
    pods: [{ kind: StatefulSet, app: api, count: 6, cpu: 350m, memory: 1Gi }]
  - name: ledger-dev
    title: Ledger (dev)
    requester: payments+ops@example.com
    labels: { tier: dev, team: ledger }
    secrets: 3
    pods: [{ kind: StatefulSet, app: ledger, count: 5, cpu: 250m, memory: 716Mi }]
  - name: ledger-stage
    title: Ledger (stage)
    requester: payments+ops@example.com
    labels: { tier: stage, team: ledger }
    secrets: 2
    pods: [{ kind: StatefulSet, app: ledger, count: 3, cpu: 150m, memory: 512Mi }]
  - { name: payments-scratch, requester: payments+ops@example.com, labels: { tier: dev }, secrets: 1 }
  # Three that the quota owner-payments just misses.
  - name: portal-dev
    title: Portal (dev)
    requester: Payments+ops@example.com
    labels: { tier: dev, team: portal, example.com/exposrue: internal }
    pods: [{ app: web, count: 2, cpu: 200m, memory: 512Mi }]
  - { name: relay-stage, title: Relay (stage), requester: "payments+ops@example.com ", labels: { tier: stage } }
  - { name: atlas-qa, title: Atlas QA, requester: payments+ops@example.com, annotations: { tier: dev } }
  - name: portal-prod
    title: Portal
    requester: CN=Web Team,OU=Staff,DC=example
    labels: { tier: prod, team: portal, example.com/exposure: public }
    # The quota owner-web has no room for the next version.
    pods: [{ app: web, count: 9, cpu: 250m, memory: 512Mi, nextMemory: 4Gi }]
  - name: search-prod
    title: Search
    requester: svc-search
    labels: { tier: prod, team: search, example.com/exposure: internal }
    nodeSelector: example.com/storage=ssd
    annotations:
      example.com/runbook: |
        1. Drain one indexer at a time.
        2. Wait for the replicas to catch up.
    pods: [{ kind: StatefulSet, app: indexer, count: 4, cpu: "2", memory: 8Gi, node: worker-0, localVolumes: true }]
  - name: search-dev
    title: Search (dev)
    requester: svc-search
    labels: { tier: dev, team: search, example.com/exposure: internal }
    pods: [{ app: indexer, count: 2, cpu: 500m, memory: 2Gi, emptyDir: true }]
  - name: vision-training
    title: Vision training
    requester: svc-vision
    labels: { team: vision }
    nodeSelector: example.com/accelerator=a100
    tolerates: nvidia.com/gpu
    pods:
      - { app: trainer, count: 3, cpu: "4", memory: 16Gi, gpus: 1, node: worker-gpu-0 }
      # Only one GPU is free, so it stays Pending.
      - { kind: Pod, app: train-7, count: 1, cpu: "4", memory: 16Gi, gpus: 2, node: "" }
  - { name: vision-next, title: Vision (next), requester: svc-vision, labels: { team: vision }, nodeSelector: region=gpu }
  - { name: legacy-reports, title: Legacy reports, nodeSelector: "region in (primary)" }
  - { name: old-campaign, title: Spring campaign, requester: svc-marketing, terminating: true }
  - name: dma
    pods: [{ kind: Pod, app: hello-openshift, count: 1 }]

# The user `dev` is an admin of these.
projectsOfDev: [billing-prod, billing-stage, ledger-dev, search-prod]

quotas:
  owner-payments:
    selector:
      labels: { matchExpressions: [{ key: tier, operator: In, values: [dev, stage, prod] }] }
      annotations: { openshift.io/requester: payments+ops@example.com }
    quota: { hard: { pods: 30, requests.cpu: 12, requests.memory: 20Gi, secrets: 30, services.nodeports: 0 } }
  all-prod:
    selector: { labels: { matchLabels: { tier: prod } } }
    quota: { hard: { pods: 100, requests.cpu: 40, requests.memory: 96Gi, limits.memory: 192Gi } }
  team-ledger:
    selector: { labels: { matchLabels: { team: ledger } } }
    quota: { hard: { pods: 8, requests.cpu: 4 } }
  team-vision:
    selector: { labels: { matchLabels: { team: vision } } }
    quota:
      hard:
        requests.nvidia.com/gpu: 8
        count/deployments.apps: 10
        count/deployments: 10
        gold.storageclass.storage.k8s.io/requests.storage: 500Gi
  owner-web:
    selector: { annotations: { openshift.io/requester: "CN=Web Team,OU=Staff,DC=example" } }
    quota: { hard: { pods: 10, requests.memory: 8Gi }, scopes: [NotBestEffort] }
  limit-bob:
    selector: { annotations: { openshift.io/requester: usertest } }
    quota: { hard: { pods: 10 } }
  crq-test-6:
    selector: { labels: { matchLabels: { user: qe } }, annotations: { openshift.io/requester: qwang } }
    quota: { hard: { pods: 10, secrets: 12 } }
  team-search:
    selector: { labels: { matchLabels: { team: search } } }
    quota: { hard: { pods: 5 } }

# Quotas whose status is written here, and then left alone.
frozen:
  team-search:
    why: Frozen for the demo. search-prod matches but is missing from the status, so nothing limits it.
    status:
      total: { hard: { pods: "5" }, used: { pods: "2" } }
      namespaces: [{ namespace: search-dev, status: { hard: { pods: "5" }, used: { pods: "2" } } }]
