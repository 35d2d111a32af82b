world: {size: [40, 30], edges: wrap}
groups: {specks: {count: 3, body: {radius: 1e-40}}}
